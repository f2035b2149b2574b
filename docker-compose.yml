# Every part in a container of its own. docs/deployment.md says how to start it.
# Only MySQL and the dashboard are published: Kafka, ZooKeeper and Storm ask for no password.

x-sluice: &sluice
  build: {context: ., dockerfile: deploy/Dockerfile}
  init: true
  restart: unless-stopped
  stop_grace_period: 30s

x-cluster: &cluster
  CLUSTER_NETWORK: private
  ZOOKEEPER_HOST: zookeeper
  NIMBUS_HOST: nimbus

x-patience: &patience
  interval: 10s
  timeout: 20s
  retries: 6
  start_period: 2m

x-healthy: &healthy
  condition: service_healthy

x-pipeline: &pipeline ./deploy/pipeline.yml:/opt/sluice/deploy/pipeline.yml:ro

services:
  mysql:
    image: mysql:8.4
    restart: unless-stopped
    command: [--server-id=1, --gtid-mode=ON, --enforce-gtid-consistency=ON, --mysqlx=OFF]
    environment:
      MYSQL_ROOT_PASSWORD: ${MYSQL_ROOT_PASSWORD:?choose a password}
      SLUICE_SOURCE_PASSWORD: ${SLUICE_SOURCE_PASSWORD:?choose a password}
      SLUICE_TARGET_PASSWORD: ${SLUICE_TARGET_PASSWORD:?choose a password}
    ports: ["127.0.0.1:${MYSQL_PORT:-3306}:3306"]
    volumes:
      - mysql:/var/lib/mysql
      - ./sql/1-tables.sql:/docker-entrypoint-initdb.d/1-tables.sql:ro
      - ./sql/2-accounts.sql:/docker-entrypoint-initdb.d/2-accounts.sql:ro
      - ./deploy/mysql/3-passwords.sh:/docker-entrypoint-initdb.d/3-passwords.sh:ro
    healthcheck:
      <<: *patience
      # Over TCP, which opens only once the files above have run.
      test: [CMD, mysqladmin, ping, --host=127.0.0.1]

  canal:
    <<: *sluice
    command: [bin/startup.sh, --foreground]
    environment:
      CANAL_IP: 0.0.0.0
      CANAL_PASSWORD: ${CANAL_PASSWORD:?choose a password}
      SLUICE_SOURCE_ADDRESS: mysql:3306
      SLUICE_SOURCE_PASSWORD: ${SLUICE_SOURCE_PASSWORD:?choose a password}
    volumes: ["canal:/var/lib/sluice"]
    depends_on:
      mysql: *healthy
    healthcheck:
      <<: *patience
      test: [CMD, bash, -c, ": </dev/tcp/canal/11111"]

  kafka:
    <<: *sluice
    command: [bin/cluster, kafka]
    environment:
      <<: *cluster
      CLUSTER_HOST: kafka
    volumes: ["kafka:/var/lib/sluice"]
    healthcheck:
      <<: *patience
      test: [CMD, bash, -c, ": </dev/tcp/kafka/9092"]

  bridge:
    <<: *sluice
    command: [bin/sluice, bridge, deploy/pipeline.yml]
    environment:
      CANAL_PASSWORD: ${CANAL_PASSWORD:?choose a password}
      SLUICE_SOURCE_PASSWORD: ${SLUICE_SOURCE_PASSWORD:?choose a password}
      SLUICE_TARGET_PASSWORD: ${SLUICE_TARGET_PASSWORD:?choose a password}
    ports: ["127.0.0.1:8087:8087"]
    volumes: ["bridge:/var/lib/sluice", *pipeline]
    depends_on:
      mysql: *healthy
      canal: *healthy
      kafka: *healthy
    healthcheck:
      <<: *patience
      interval: 30s
      test: [CMD, bin/sluice, status, deploy/pipeline.yml]

  zookeeper:
    <<: *sluice
    command: [bin/cluster, zookeeper]
    environment:
      <<: *cluster
      CLUSTER_HOST: zookeeper
    volumes: ["zookeeper:/var/lib/sluice"]
    healthcheck:
      <<: *patience
      test: [CMD, bash, -c, ": </dev/tcp/zookeeper/2181"]

  nimbus:
    <<: *sluice
    command: [bin/cluster, nimbus]
    environment:
      <<: *cluster
      CLUSTER_HOST: nimbus
    volumes: ["nimbus:/var/lib/sluice"]
    depends_on:
      zookeeper: *healthy
    healthcheck:
      <<: *patience
      test: [CMD, bash, -c, ": </dev/tcp/nimbus/6627"]

  supervisor:
    <<: *sluice
    command: [bin/cluster, supervisor]
    environment:
      <<: *cluster
      CLUSTER_HOST: supervisor
      # The workers inherit it.
      SLUICE_TARGET_PASSWORD: ${SLUICE_TARGET_PASSWORD:?choose a password}
    volumes: ["supervisor:/var/lib/sluice"]
    depends_on:
      nimbus: *healthy
    healthcheck:
      <<: *patience
      test: [CMD, bash, -c, ": </dev/tcp/supervisor/6628"]

  submit:
    <<: *sluice
    restart: on-failure
    command:
      - bin/cluster
      - jar
      - topology/target/sluice-topology.jar
      - dev.sluice.topology.Submit
      - deploy/pipeline.yml
    environment: *cluster
    volumes: [*pipeline]
    depends_on:
      supervisor: *healthy
      kafka: *healthy
      mysql: *healthy

volumes:
  mysql:
  canal:
  kafka:
  bridge:
  zookeeper:
  nimbus:
  supervisor:
