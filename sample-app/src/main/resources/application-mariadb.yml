spring:
  datasource:
    url: jdbc:mariadb://127.0.0.1:3306/photos?createDatabaseIfNotExist=true
    username: root
