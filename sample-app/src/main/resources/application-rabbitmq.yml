spring:
  rabbitmq:
    addresses: 127.0.0.1:5672

management:
  health.rabbit.enabled: true

queue:
  backend: rabbitmq
