# The servers behind the sample's profiles. Start the one you need, as in: docker compose up -d rabbitmq
# They have no real passwords, so they listen on loopback only.
services:
  postgresql:
    image: postgres:15
    environment:
      POSTGRES_HOST_AUTH_METHOD: trust
    ports: ["127.0.0.1:5432:5432"]
    volumes: ["postgresql:/var/lib/postgresql/data"]

  mariadb:
    image: mariadb:10.11
    environment:
      MARIADB_ALLOW_EMPTY_ROOT_PASSWORD: "1"
    ports: ["127.0.0.1:3306:3306"]
    volumes: ["mariadb:/var/lib/mysql"]

  redis:
    image: redis:7.0
    command: ["redis-server", "--appendonly", "yes"]
    ports: ["127.0.0.1:6379:6379"]
    volumes: ["redis:/data"]

  rabbitmq:
    image: rabbitmq:3.13-management
    # RabbitMQ files its data under the host's name.
    hostname: rabbitmq
    ports: ["127.0.0.1:5672:5672", "127.0.0.1:15672:15672"]
    volumes: ["rabbitmq:/var/lib/rabbitmq"]

volumes:
  postgresql:
  mariadb:
  redis:
  rabbitmq:
