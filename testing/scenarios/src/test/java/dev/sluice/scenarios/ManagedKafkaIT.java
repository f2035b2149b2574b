package dev.sluice.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.scenarios.kit.Churn;
import dev.sluice.scenarios.kit.ManagedKafka;
import dev.sluice.scenarios.kit.Server;
import dev.sluice.scenarios.kit.Sluice;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.Test;

class ManagedKafkaIT {
  private static final String PREFIX = "sluice.test.";

  /** The access lists are those of docs/production.md, and no more. */
  @Test
  void largeRowsPassAStrictClusterThatLosesABroker() throws Exception {
    Server db = Server.shared();
    db.createUsers("t_user", 2_000);
    db.sql("CREATE TABLE raw.files (id INT PRIMARY KEY, body LONGTEXT)");
    try (ManagedKafka kafka = new ManagedKafka();
        Admin admin = kafka.admin();
        Sluice sluice =
            new Sluice(db, Sluice.users("t_user") + Sluice.copy("files"))
                .set("kafka", kafka.setting())) {
      kafka.allow(
          ResourceType.TOPIC,
          PREFIX,
          AclOperation.CREATE,
          AclOperation.READ,
          AclOperation.WRITE,
          AclOperation.DELETE);
      kafka.allow(ResourceType.GROUP, PREFIX, AclOperation.READ);
      kafka.allow(ResourceType.TRANSACTIONAL_ID, PREFIX, AclOperation.WRITE);
      sluice.start().awaitCalm();
      List<TopicPartitionInfo> partitions =
          admin
              .describeTopics(List.of(PREFIX + "lanes", PREFIX + "plans", PREFIX + "state"))
              .allTopicNames()
              .get()
              .values()
              .stream()
              .flatMap(topic -> topic.partitions().stream())
              .toList();
      assertThat(partitions).allSatisfy(partition -> assertThat(partition.replicas()).hasSize(3));

      try (Churn churn = Churn.users(db, "t_user", 2_000)) {
        churn.awaitMore(500);
        kafka.kill(
            partitions.stream()
                .map(partition -> partition.leader().id())
                .filter(id -> id != 1)
                .findFirst()
                .orElse(2));
        db.sql(
            "SET group_concat_max_len = 9999999; INSERT INTO raw.files SELECT 1, GROUP_CONCAT(SHA2(n, 512)) FROM "
                + Server.numbers(40_000));
        churn.awaitMore(1_000);
      }

      db.awaitUsers("t_user");
      db.awaitEqual(
          "SELECT id, LENGTH(body), MD5(body) FROM raw.files",
          "SELECT id, LENGTH(body), MD5(body) FROM clean.files");
      assertThat(sluice.awaitCalm().expect(0, "status")).doesNotContain("does not let");
    }
  }
}
