fixture:{_all}:control:
- [HSET, format, '2']
fixture:{_all}:queues:
- [SADD, labels]
- [SADD, checkouts]
- [SADD, codes]
- [SADD, letters]
- [SADD, mail]
- [SADD, orders]
- [SADD, prints]
fixture:{_all}:roster:
- [ZADD, '1799078371803934', checkouts]
- [ZADD, '1799078371803934', labels]
fixture:{_all}:timedqueues:
- [SADD, digests]
fixture:{_all}:workers:
- [HSET, b2f318d5-337d-43b3-a386-c063999d18f2, '1799078341953891 1799078341953891 {"node":"470fb444-a951-4606-b8b6-a7538378d637","host":"vm","seenAt":"2027-01-04T15:59:01.953346987Z","queues":{"checkouts":{"configured":8,"concurrency":8,"batchSize":1,"running":0},"labels":{"configured":8,"concurrency":8,"batchSize":1,"running":0}}}']
fixture:{_all}~watched:queues:
- [SADD, labels]
- [SADD, checkouts]
fixture:{checkouts}:bodies:
- - HSET
  - 01a2e16c-ecbe-7401-a2d1-739329a64a71
  - |-
    2
    "order"
fixture:{checkouts}:claims2:
- - ZADD
  - '1799078371880168'
  - !!binary |-
    q3nI0Y5JfDY=
fixture:{checkouts}:control:
- [HSET, appends, '1']
fixture:{checkouts}:holders:
- [HSET, order, 01a2e16c-ecbe-7401-a2d1-739329a64a71]
fixture:{checkouts}:journal:
- - HSET
  - !!binary |-
    MDFhMmUxNmMtZWNiZS03NDAxLWEyZDEtNzM5MzI5YTY0YTcxQxmRAkXz2nxzdGVwL2VuZC8zL2Fzay8yMTQ3NDgzNjQ3
  - !!binary |-
    AAAAAwAAAaLhbOz6AAABouFs7PoAAAAOYSBzdGVwIG9mIFZvaWQAAAAAMA==
- - HSET
  - !!binary |-
    MDFhMmUxNmMtZWNiZS03NDAxLWEyZDEtNzM5MzI5YTY0YTcxQxmRAkXz2nxncm91cC8wMWEyZTE2Yy1lY2QzLTcxN2EtOGU1Yi1kZThjNmNkYzk5MzgvY291bnQvZW5kZWQ=
  - '1'
- - HSET
  - !!binary |-
    MDFhMmUxNmMtZWNiZS03NDAxLWEyZDEtNzM5MzI5YTY0YTcxQxmRAkXz2nxzdGVwL2JlZ2luLzUvbGFiZWwvMjE0NzQ4MzY0Nw==
  - !!binary |-
    AAAAAgAAAaLhbOzSAAABouFs7NIAAAAGYSBjYWxsAAAAJDAxYTJlMTZjLWVjZDMtNzE3YS04ZTViLWRlOGM2Y2RjOTkzOA==
- - HSET
  - !!binary |-
    MDFhMmUxNmMtZWNiZS03NDAxLWEyZDEtNzM5MzI5YTY0YTcxQxmRAkXz2nxzdGVwL3NpemUvMDFhMmUxNmMtZWNkMy03MTdhLThlNWItZGU4YzZjZGM5OTM4
  - !!binary |-
    AAAAAgAAAaLhbOzSAAABouFs7NgAAAAGYSBjYWxsAAAADjEgcmVkaXMvbGFiZWxz
- - HSET
  - !!binary |-
    MDFhMmUxNmMtZWNiZS03NDAxLWEyZDEtNzM5MzI5YTY0YTcxQxmRAkXz2nxncm91cC8wMWEyZTE2Yy1lY2QzLTcxN2EtOGU1Yi1kZThjNmNkYzk5Mzgvb3V0Y29tZS8wMDAwMDAwMC84ODEyOWEwOQ==
  - !!binary |-
    AAAAAAAAAAV2NDIwMA==
- - HSET
  - !!binary |-
    MDFhMmUxNmMtZWNiZS03NDAxLWEyZDEtNzM5MzI5YTY0YTcxQxmRAkXz2nxzaWduYWwvNC9ub3RlLzAwMDAwMDAwMDAwMDAwMDE=
  - v"fragile"
- - HSET
  - !!binary |-
    MDFhMmUxNmMtZWNiZS03NDAxLWEyZDEtNzM5MzI5YTY0YTcxQxmRAkXz2nxzdGVwL2VuZC81L2xhYmVsLzIxNDc0ODM2NDc=
  - !!binary |-
    AAAAAgAAAaLhbOz5AAABouFs7PkAAAARYSBjYWxsIG9mIEludGVnZXIAAAAAdjQyMDA=
- - HSET
  - !!binary |-
    MDFhMmUxNmMtZWNiZS03NDAxLWEyZDEtNzM5MzI5YTY0YTcxQxmRAkXz2nxzdGVwL2VuZC82L2NoYXJnZS8yMTQ3NDgzNjQ3
  - !!binary |-
    AAAAAQAAAaLhbOzOAAABouFs7M4AAAAQYSBzdGVwIG9mIFN0cmluZwAAAAB2InJlY2VpcHQi
- - HSET
  - !!binary |-
    MDFhMmUxNmMtZWNiZS03NDAxLWEyZDEtNzM5MzI5YTY0YTcxQxmRAkXz2nxzdGVwL2JlZ2luLzQvcmVzdC8yMTQ3NDgzNjQ3
  - !!binary |-
    AAAABAAAAaLhbOz7AAABouFs7PsAAAAHYSBzbGVlcAAAAB4yMDI3LTAxLTA0VDE1OjU5OjA0Ljg4MzExNjQxMFpWb2lk
fixture:{checkouts}:journalnames:
- - ZADD
  - '0'
  - !!binary |-
    MDFhMmUxNmMtZWNiZS03NDAxLWEyZDEtNzM5MzI5YTY0YTcxQxmRAkXz2nxncm91cC8wMWEyZTE2Yy1lY2QzLTcxN2EtOGU1Yi1kZThjNmNkYzk5MzgvY291bnQvZW5kZWQ=
- - ZADD
  - '0'
  - !!binary |-
    MDFhMmUxNmMtZWNiZS03NDAxLWEyZDEtNzM5MzI5YTY0YTcxQxmRAkXz2nxncm91cC8wMWEyZTE2Yy1lY2QzLTcxN2EtOGU1Yi1kZThjNmNkYzk5Mzgvb3V0Y29tZS8wMDAwMDAwMC84ODEyOWEwOQ==
- - ZADD
  - '0'
  - !!binary |-
    MDFhMmUxNmMtZWNiZS03NDAxLWEyZDEtNzM5MzI5YTY0YTcxQxmRAkXz2nxzaWduYWwvNC9ub3RlLzAwMDAwMDAwMDAwMDAwMDE=
- - ZADD
  - '0'
  - !!binary |-
    MDFhMmUxNmMtZWNiZS03NDAxLWEyZDEtNzM5MzI5YTY0YTcxQxmRAkXz2nxzdGVwL2JlZ2luLzQvcmVzdC8yMTQ3NDgzNjQ3
- - ZADD
  - '0'
  - !!binary |-
    MDFhMmUxNmMtZWNiZS03NDAxLWEyZDEtNzM5MzI5YTY0YTcxQxmRAkXz2nxzdGVwL2JlZ2luLzUvbGFiZWwvMjE0NzQ4MzY0Nw==
- - ZADD
  - '0'
  - !!binary |-
    MDFhMmUxNmMtZWNiZS03NDAxLWEyZDEtNzM5MzI5YTY0YTcxQxmRAkXz2nxzdGVwL2VuZC8zL2Fzay8yMTQ3NDgzNjQ3
- - ZADD
  - '0'
  - !!binary |-
    MDFhMmUxNmMtZWNiZS03NDAxLWEyZDEtNzM5MzI5YTY0YTcxQxmRAkXz2nxzdGVwL2VuZC81L2xhYmVsLzIxNDc0ODM2NDc=
- - ZADD
  - '0'
  - !!binary |-
    MDFhMmUxNmMtZWNiZS03NDAxLWEyZDEtNzM5MzI5YTY0YTcxQxmRAkXz2nxzdGVwL2VuZC82L2NoYXJnZS8yMTQ3NDgzNjQ3
- - ZADD
  - '0'
  - !!binary |-
    MDFhMmUxNmMtZWNiZS03NDAxLWEyZDEtNzM5MzI5YTY0YTcxQxmRAkXz2nxzdGVwL3NpemUvMDFhMmUxNmMtZWNkMy03MTdhLThlNWItZGU4YzZjZGM5OTM4
- - ZADD
  - '0'
  - !!binary |-
    MDFhMmUxNmMtZWNiZS03NDAxLWEyZDEtNzM5MzI5YTY0YTcxQxmRAkXz2nz/MDFhMmUxNmMtZWNkMi03MDQwLWEzMDItMTMxNjJjOGUyMjE5
fixture:{checkouts}:records:
- - HSET
  - 01a2e16c-ecbe-7401-a2d1-739329a64a71
  - !!binary |-
    V6t5yNGOSXw2QxmRAkX2paAAAAAAAAAAAAAAQxmRAkauGixDGZECRfPafAAAAAADAAAAAAAAAAAAAAAABW9yZGVyAAB/8AAAAAAAAFMAAAA=
fixture:{checkouts}:scheduled:
- [ZADD, '1799078344885899', 01a2e16c-ecbe-7401-a2d1-739329a64a71]
fixture:{checkouts}:watchers:
- [HSET, 01a2e16c-ecbe-7401-a2d1-739329a64a71, p 01a2e16c-ecbe-7401-a2d1-739329a64a71 redis/labels 01a2e16c-ecd3-717a-8e5b-de8c6cdc9938 1]
fixture:{codes}:bodies:
- - HSET
  - 01a2e16c-edc6-7070-af0d-c06b7517ddd5
  - |2-

    "code"
fixture:{codes}:expiries:
- [ZADD, '7226582400000000', 01a2e16c-edc6-7070-af0d-c06b7517ddd5]
fixture:{codes}:ready:
- [ZADD, '1799078342087', 01a2e16c-edc6-7070-af0d-c06b7517ddd5]
fixture:{codes}:records:
- - HSET
  - 01a2e16c-edc6-7070-af0d-c06b7517ddd5
  - !!binary |-
    VwAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAQxmRAkYDTDxDGZECRgNMPAAAAAAAAAAAAAAAAAAAAAAAAAAAQzmsidTkYAAtAAAA
fixture:{digests}:agenda:
- [ZADD, '1799078343109000', customer-7]
fixture:{digests}:timerbodies:
- - HSET
  - customer-7
  - |2-

    "digest"
fixture:{digests}:timernames:
- [ZADD, '0', customer-7]
fixture:{digests}:timers2:
- [HSET, customer-7, '- f7e4ba75749034a3 {"schedule":{"cron":null,"zone":null,"fixedRate":"PT1S","fixedDelay":null,"misfire":"CATCH_UP","overlap":"ALLOW"},"nextAt":"2027-01-04T15:59:03.108740Z","lastAt":null,"displaced":[],"challengedAt":null,"headers":{"queue-format":"2"}}']
fixture:{labels}:bodies:
- - HSET
  - 01a2e16c-ecd3-717a-8e5b-de8c6cdc9938
  - |-
    {"queue-format":"2","queue-workflow":"01a2e16c-ecbe-7401-a2d1-739329a64a71"}
    "label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label label "
fixture:{labels}:claims2:
- - ZADD
  - '1799078371848747'
  - !!binary |-
    emOm+xmC2nw=
fixture:{labels}:control:
- [HSET, minage, '86400000000']
- [HSET, reports, '1']
fixture:{labels}:journal:
- - HSET
  - !!binary |-
    MDFhMmUxNmMtZWNkMy03MTdhLThlNWItZGU4YzZjZGM5OTM4QxmRAkX0prhyZXN1bHQ=
  - v4200
fixture:{labels}:journalnames:
- - ZADD
  - '0'
  - !!binary |-
    MDFhMmUxNmMtZWNkMy03MTdhLThlNWItZGU4YzZjZGM5OTM4QxmRAkX0prhyZXN1bHQ=
fixture:{labels}:records:
- - HSET
  - 01a2e16c-ecd3-717a-8e5b-de8c6cdc9938
  - !!binary |-
    U3pjpvsZgtp8QxmRAkX0uqxDGZECRfXQtAAAQxmRAkX0prhDGZECRfSmuAAAAAAJAAAAAAAAAAAAAAAAAAAA
fixture:{labels}:succeeded:
- [RPUSH, 01a2e16c-ecd3-717a-8e5b-de8c6cdc9938]
fixture:{letters}:bodies:
- - HSET
  - 01a2e16c-edb9-71cd-a20f-c3fd2db270c4
  - |-
    {"queue-format":"2","locale":"fr","tenant":"Zo\u00EB","queue-tags":"[\"customer:7\"]"}
    "letter"
fixture:{letters}:pausedtenants:
- [HSET, a2tooejd13q1v0apff8dfu65, Zoë]
fixture:{letters}:records:
- - HSET
  - 01a2e16c-edb9-71cd-a20f-c3fd2db270c4
  - !!binary |-
    VwAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAQxmRAkYCgdRDGZECRgKB1AAAAAAAAAAAAAAAAAAAAAAAAAAAf/AAAAAAAAAtABAUnQWS1uncyFC7jDptCPQfGGEydG9vZWpkMTNxMXYwYXBmZjhkZnU2NQ==
fixture:{letters}:tenantjobs:
- - ZADD
  - '0'
  - !!binary |-
    A+hhMnRvb2VqZDEzcTF2MGFwZmY4ZGZ1NjUBouFs7bowMWEyZTE2Yy1lZGI5LTcxY2QtYTIwZi1jM2ZkMmRiMjcwYzQ=
fixture:{letters}:terms:
- - ZADD
  - '0'
  - !!binary |-
    FJ0Fktbp3MgwMWEyZTE2Yy1lZGI5LTcxY2QtYTIwZi1jM2ZkMmRiMjcwYzQ=
- - ZADD
  - '0'
  - !!binary |-
    ULuMOm0I9B8wMWEyZTE2Yy1lZGI5LTcxY2QtYTIwZi1jM2ZkMmRiMjcwYzQ=
fixture:{mail}:answers2:
- [ZADD, '0', 01a2e16c-eeb7-74ba-8078-f2de774fe150]
- [ZADD, '0', 01a2e16c-ef20-73f9-9de6-9a9e44190e49S]
fixture:{mail}:bodies:
- - HSET
  - 01a2e16c-edde-73e5-bfe0-5be51f47464a
  - |-
    2
    "succeeded with a key"
- - HSET
  - 01a2e16c-eeb9-7234-9a63-25db8a42d46e
  - |2-

    "asked to stop"
- - HSET
  - 01a2e16c-ee49-7131-a2a0-0f52c7219c1f
  - |2-

    "succeeded"
- - HSET
  - 01a2e16c-ef21-72c5-930f-7494a0402b9d
  - |2-

    "dead"
- - HSET
  - 01a2e16c-f05c-72a5-b76f-084ff5417dca
  - |2-

    "delayed"
- - HSET
  - 01a2e16c-ef8a-766a-aa8a-baf0654c1898
  - |2-

    "abandoned"
- - HSET
  - 01a2e16c-eeb1-7774-9ef4-c4e5523067d6
  - |2-

    "cancelled"
- - HSET
  - 01a2e16c-eff1-7430-adc6-744fba8e98ca
  - |2-

    "retrying"
- - HSET
  - 01a2e16c-f05d-7128-a362-c7ab9c0b6dd4
  - |2-

    "distant"
- - HSET
  - 01a2e16c-f05b-77b3-8392-00b4e3965d84
  - |-
    {"traceparent":"00-0123456789abcdef0123456789abcdef-0123456789abcdef-01"}
    "ready"
fixture:{mail}:cancelled2:
- [RPUSH, 01a2e16c-eeb1-7774-9ef4-c4e5523067d6]
fixture:{mail}:claims2:
- - ZADD
  - '1799078346944970'
  - !!binary |-
    z69UIw0qyBk=
fixture:{mail}:dead:
- [ZADD, '1799078342538034', 01a2e16c-ef21-72c5-930f-7494a0402b9d]
fixture:{mail}:errors:
- [HSET, 01a2e16c-ef21-72c5-930f-7494a0402b9d, '[{"attempt":1,"at":"2026-03-04T05:06:07.123456Z","type":"java.io.IOException","message":"The caf\u00E9 is \"closed\"","stackTrace":"java.io.IOException: The caf\u00E9 is \"closed\"\n\tat shop.Mailer.send(Mailer.java:7)"}]']
- [HSET, 01a2e16c-eff1-7430-adc6-744fba8e98ca, '[{"attempt":1,"at":"2026-03-04T05:06:07.123456Z","type":"java.io.IOException","message":"The caf\u00E9 is \"closed\"","stackTrace":"java.io.IOException: The caf\u00E9 is \"closed\"\n\tat shop.Mailer.send(Mailer.java:7)"}]']
fixture:{mail}:holders:
- [HSET, once, 01a2e16c-edde-73e5-bfe0-5be51f47464a]
fixture:{mail}:permits:
- [HSET, '1799078347456000', '1']
- [HSET, '1799078347560000', '1']
- [HSET, '1799078347664000', '1']
- [HSET, '1799078347768000', '1']
- [HSET, '1799078347872000', '1']
- [HSET, '1799078347976000', '1']
fixture:{mail}:progress:
- [HSET, 01a2e16c-edde-73e5-bfe0-5be51f47464a, '{"percent":40,"message":"Page 2 of 5"}']
fixture:{mail}:ready:
- [ZADD, '1799078342748', 01a2e16c-f05b-77b3-8392-00b4e3965d84]
- [ZADD, '1799078346946', 01a2e16c-eff1-7430-adc6-744fba8e98ca]
- [ZADD, '1799078346949', 01a2e16c-f05c-72a5-b76f-084ff5417dca]
fixture:{mail}:records:
- - HSET
  - 01a2e16c-eeb9-7234-9a63-25db8a42d46e
  - !!binary |-
    WGTJtqH/KXjLQxmRAkYYVMQAAAAAAAAAAAAAQxmRAkYSFuBDGZECRhIW4AAAAAAAAAAAAAAAAAAAAAAAAAAA
- - HSET
  - 01a2e16c-edde-73e5-bfe0-5be51f47464a
  - !!binary |-
    U9L8Vzd/g2RUQxmRAkYLCsBDGZECRgsz/AAAQxmRAkYEwahDGZECRgTBqAAAAAAAAAAAAAAAAAAAAAAABG9uY2UAAA==
- - HSET
  - 01a2e16c-ee49-7131-a2a0-0f52c7219c1f
  - !!binary |-
    U1/Mv8PWZkwuQxmRAkYRgFhDGZECRhGQ4AAAQxmRAkYLPWBDGZECRgs9YAAAAAAAAAAAAAAAAAAAAAAAAAAA
- - HSET
  - 01a2e16c-ef21-72c5-930f-7494a0402b9d
  - !!binary |-
    RHIrziIzT7NWQxmRAkYetdBDGZECRh7MyAAAQxmRAkYYahRDGZECRhhqFAAAAAEAAAAAAAAAAAAAAAAAAAAA
- - HSET
  - 01a2e16c-f05c-72a5-b76f-084ff5417dca
  - !!binary |-
    VwAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAQxmRAkcsBvBDGZECRiut8AAAAAAAAAAAAAAAAAAAAAAAAAAA
- - HSET
  - 01a2e16c-ef8a-766a-aa8a-baf0654c1898
  - !!binary |-
    Uhcc/Fe6eN8tQxmRAkYlGGwAAAAAAAAAAAAAQxmRAkYe2JxDGZECRh7YnAAAAAAAAAAAAAAAAAAAAAAAAAAA
- - HSET
  - 01a2e16c-eeb1-7774-9ef4-c4e5523067d6
  - !!binary |-
    QwAAAAAAAAAAAAAAAAAAAABDGZECRhIE1AAAQxmRAkYRo+xDGZECRhGj7AAAAAAAAAAAAAAAAAAAAAAAAAAA
- - HSET
  - 01a2e16c-eff1-7430-adc6-744fba8e98ca
  - !!binary |-
    V8+vVCMNKsgZQxmRAkYrbigAAAAAAAAAAAAAQxmRAkcr3QRDGZECRiUw+AAAAAEAAAAAAAAAAAAAAAAAAAAA
- - HSET
  - 01a2e16c-f05d-7128-a362-c7ab9c0b6dd4
  - !!binary |-
    VwAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAQzmsidTkYABDGZECRiu26AAAAAAAAAAAAAAAAAAAAAAAAAAA
- - HSET
  - 01a2e16c-f05b-77b3-8392-00b4e3965d84
  - !!binary |-
    VwAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAQxmRAkYrodBDGZECRiuh0AAAAAAAAAAAAAAAAAAAAAAAAAAA
fixture:{mail}:running2:
- [ZADD, '1799078346632049', 01a2e16c-eeb9-7234-9a63-25db8a42d46e]
- [ZADD, '1799078346841179', 01a2e16c-ef8a-766a-aa8a-baf0654c1898]
fixture:{mail}:scheduled:
- [ZADD, '7226582400000000', 01a2e16c-f05d-7128-a362-c7ab9c0b6dd4]
fixture:{mail}:stopping:
- [SADD, 01a2e16c-eeb9-7234-9a63-25db8a42d46e]
fixture:{mail}:succeeded:
- [RPUSH, 01a2e16c-edde-73e5-bfe0-5be51f47464a]
- [RPUSH, 01a2e16c-ee49-7131-a2a0-0f52c7219c1f]
fixture:{orders}:bodies:
- - HSET
  - 01a2e16c-edad-7621-9946-7600c4e94927
  - |-
    2
    {"id":9007199254740993,"customer":"Zoë O'Brien \"\\\" 写真 \uD83D\uDCF7","total":19.90,"placedAt":"2026-03-04T05:06:07.123456789Z","deliverBy":"2026-10-25T02:30:00+01:00[Europe/Paris]","window":"PT1H30M","day":"FRIDAY","voucher":"123e4567-e89b-12d3-a456-426614174000","photos":{"10x15":[1,2]}}
fixture:{orders}:control:
- [HSET, paused, '1']
fixture:{orders}:ready:
- [ZADD, '1799078342063', 01a2e16c-edad-7621-9946-7600c4e94927]
fixture:{orders}:records:
- - HSET
  - 01a2e16c-edad-7621-9946-7600c4e94927
  - !!binary |-
    VwAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAQxmRAkYB0EBDGZECRgHQQAAAAAAAAAAAAAAAAAAAAAAAAAAA
fixture:{photo-shop-bc2f6467--report}:agenda:
- [ZADD, '1799078343000000', '']
fixture:{photo-shop-bc2f6467--report}:bodies:
- - HSET
  - 01a2e16c-edb2-720c-94c7-b1980083f246
  - |2-

    "report"
fixture:{photo-shop-bc2f6467--report}:ready:
- [ZADD, '1799078342065', 01a2e16c-edb2-720c-94c7-b1980083f246]
fixture:{photo-shop-bc2f6467--report}:records:
- - HSET
  - 01a2e16c-edb2-720c-94c7-b1980083f246
  - !!binary |-
    VwAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAQxmRAkYB8rRDGZECRgIdlAAAAAAAAAAAAAAAAAAAAAAAAAAA
fixture:{photo-shop-bc2f6467--report}:timerbodies:
- - HSET
  - ''
  - |2-

    "report"
fixture:{photo-shop-bc2f6467--report}:timers2:
- [HSET, '', '01a2e16c-edb2-720c-94c7-b1980083f246 2735b60721f2131a {"schedule":{"cron":"* * * * * *","zone":"Europe/Paris","fixedRate":null,"fixedDelay":null,"misfire":"CATCH_UP","overlap":"ALLOW"},"nextAt":"2027-01-04T15:59:03Z","lastAt":"2027-01-04T15:59:02.065325Z","displaced":[],"challengedAt":null}']
fixture:{prints}:blocked:
- [ZADD, '1799078342091484', 01a2e16c-edcb-767f-957a-ee9eedf28033]
- [ZADD, '1799078342100369', 01a2e16c-edd3-7534-9ae5-cf0a17dfefde]
fixture:{prints}:bodies:
- - HSET
  - 01a2e16c-eda3-7248-b725-0c1f47fbd13d
  - |-
    2
    "low"
- - HSET
  - 01a2e16c-eda6-741f-848c-814b92e19893
  - |-
    2
    "high"
- - HSET
  - 01a2e16c-edc7-7729-96eb-6fcf5d57fc90
  - |-
    2
    "unique"
- - HSET
  - 01a2e16c-edc9-71f7-aee2-098be73a5230
  - |-
    2
    "replaceable"
- - HSET
  - 01a2e16c-edc9-71f7-aee2-098be73a5232
  - |-
    2
    "first in line"
- - HSET
  - 01a2e16c-edcb-767f-957a-ee9eedf28033
  - |-
    2
    "second in line"
- - HSET
  - 01a2e16c-edd3-7534-9ae5-cf0a17dfefde
  - |-
    2
    "third in line"
fixture:{prints}:control:
- [HSET, places, '4']
fixture:{prints}:holders:
- [HSET, clé, 01a2e16c-edc7-7729-96eb-6fcf5d57fc90]
- [HSET, draft, 01a2e16c-edc9-71f7-aee2-098be73a5230]
- [HSET, second, 01a2e16c-edcb-767f-957a-ee9eedf28033]
fixture:{prints}:lines:
- [ZADD, '0', '5:draft000000000000000101a2e16c-edc9-71f7-aee2-098be73a5230']
- [ZADD, '0', 5=draft000000000000000101a2e16c-edc9-71f7-aee2-098be73a5230]
- [ZADD, '0', 6=second000000000000000301a2e16c-edcb-767f-957a-ee9eedf28033]
- [ZADD, '0', '7:account000000000000000201a2e16c-edc9-71f7-aee2-098be73a5232']
- [ZADD, '0', '7:account000000000000000301a2e16c-edcb-767f-957a-ee9eedf28033']
- [ZADD, '0', '7:account000000000000000401a2e16c-edd3-7534-9ae5-cf0a17dfefde']
fixture:{prints}:ready:
- [ZADD, '-77365758857817', 01a2e16c-eda6-741f-848c-814b92e19893]
- [ZADD, '-6997014680154', 01a2e16c-eda3-7248-b725-0c1f47fbd13d]
- [ZADD, '1799078342088', 01a2e16c-edc7-7729-96eb-6fcf5d57fc90]
- [ZADD, '1799078342089', 01a2e16c-edc9-71f7-aee2-098be73a5230]
- [ZADD, '8797892100550090', 01a2e16c-edc9-71f7-aee2-098be73a5232]
fixture:{prints}:records:
- - HSET
  - 01a2e16c-edcb-767f-957a-ee9eedf28033
  - !!binary |-
    QgAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAPoQxmRAkYDi3BDGZECRgOLcAAAAAAAAAAAQAgAAAAAAAAABnNlY29uZAAHYWNjb3VudA==
- - HSET
  - 01a2e16c-eda6-741f-848c-814b92e19893
  - !!binary |-
    VwAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAJQxmRAkYBXGBDGZECRgFcYAAAAAAAAAAAAAAAAAAAAAAAAAAA
- - HSET
  - 01a2e16c-eda3-7248-b725-0c1f47fbd13d
  - !!binary |-
    VwAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAABQxmRAkYBRjxDGZECRgFGPAAAAAAAAAAAAAAAAAAAAAAAAAAA
- - HSET
  - 01a2e16c-edd3-7534-9ae5-cf0a17dfefde
  - !!binary |-
    QgAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAPoQxmRAkYEFkRDGZECRgQWRAAAAAAAAAAAQBAAAAAAAAAAAAAHYWNjb3VudA==
- - HSET
  - 01a2e16c-edc9-71f7-aee2-098be73a5232
  - !!binary |-
    VwAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAPwYQxmRAkYDdvhDGZECRgN2+AAAAAAAAAAAQAAAAAAAAAAAAAAHYWNjb3VudA==
- - HSET
  - 01a2e16c-edc7-7729-96eb-6fcf5d57fc90
  - !!binary |-
    VwAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAQxmRAkYDXMRDGZECRgNcxAAAAAAAAAAAAAAAAAAAAAAABGNsw6kAAA==
- - HSET
  - 01a2e16c-edc9-71f7-aee2-098be73a5230
  - !!binary |-
    VwAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAQxmRAkYDaaBDGZECRgNpoAAAAAAAAAAAP/AAAAAAAAAABWRyYWZ0AAVkcmFmdA==
