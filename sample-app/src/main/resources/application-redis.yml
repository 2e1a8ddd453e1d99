spring:
  data:
    redis:
      url: redis://127.0.0.1:6379
      timeout: 5s

management:
  health.redis.enabled: true

queue:
  backend: redis
