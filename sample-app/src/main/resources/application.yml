spring:
  application:
    name: photos
  data:
    redis:
      repositories:
        enabled: false
  datasource:
    # WRITE_DELAY=0 keeps commits through a kill. DB_CLOSE_ON_EXIT=FALSE lets workers finish before H2 closes.
    # retry: keeps the file open when a job's thread is interrupted.
    url: jdbc:h2:retry:./data/photos;WRITE_DELAY=0;DB_CLOSE_ON_EXIT=FALSE
  jpa:
    open-in-view: false
    hibernate:
      ddl-auto: update

server:
  address: 127.0.0.1

management:
  # Only the profiles of those names need these servers.
  health.rabbit.enabled: false
  health.redis.enabled: false
  endpoints:
    web:
      exposure:
        include: health, metrics, queues, queuedashboard
  endpoint:
    queues:
      # Fit for a sample on the loopback address. In production, put Spring Security in front first.
      access: unrestricted
      show-values: always

logging:
  level:
    liquibase: warn

queue:
  backend: jpa
  namespace: photos
  worker:
    shutdown-timeout: 10s
  queues:
    print-order:
      concurrency: 2
      retry:
        max-backoff: 1m
