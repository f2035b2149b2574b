# One image for every service of docker-compose.yml but MySQL: the scripts of bin/ and their jars.
FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /src
COPY . .
RUN mvn -q -B -DskipTests -pl cli -am package && bin/cluster fetch

FROM eclipse-temurin:17-jre
RUN useradd --system --create-home sluice && install -d -o sluice -m 700 /var/lib/sluice
WORKDIR /opt/sluice
COPY --from=build /src/cli/target/lib lib
COPY --from=build /src/topology/target/sluice-topology.jar topology/target/
COPY --from=build /src/deploy deploy
COPY bin bin
COPY canal-conf canal-conf
USER sluice
ENV CLUSTER_DIR=/var/lib/sluice CANAL_LOGS=/var/lib/sluice/canal
