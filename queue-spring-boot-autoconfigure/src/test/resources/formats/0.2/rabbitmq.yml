declarations:
- - exchange
  - fixture._format
  - fanout
  - true
  - {alternate-exchange: fixture._format.2}
- - queue
  - fixture.prints.dead
  - {x-delivery-limit: 1000000000, x-queue-type: quorum}
- - queue
  - fixture.prints
  - {x-dead-letter-exchange: '', x-dead-letter-routing-key: fixture.prints.dead, x-max-priority: 10, x-queue-type: classic}
- - queue
  - fixture._unrouted
  - {x-delivery-limit: 1000000000, x-queue-type: quorum}
- - exchange
  - fixture._unrouted
  - fanout
  - false
  - {}
- [queue binding, fixture._unrouted, fixture._unrouted, '']
- - exchange
  - fixture._due
  - topic
  - false
  - {alternate-exchange: fixture._unrouted}
- [queue binding, fixture.prints, fixture._due, '#.prints']
- - exchange
  - fixture._signals
  - fanout
  - false
  - {}
- - queue
  - fixture.prints.paused
  - {x-delivery-limit: 1000000000, x-queue-type: quorum}
- - queue
  - fixture.orders.dead
  - {x-delivery-limit: 1000000000, x-queue-type: quorum}
- - queue
  - fixture.orders
  - {x-dead-letter-exchange: '', x-dead-letter-routing-key: fixture.orders.dead, x-dead-letter-strategy: at-least-once, x-delivery-limit: 1000000000, x-overflow: reject-publish, x-queue-type: quorum}
- [queue binding, fixture.orders, fixture._due, '#.orders']
- - queue
  - fixture.orders.paused
  - {x-delivery-limit: 1000000000, x-queue-type: quorum}
- - exchange
  - fixture.orders.paused
  - fanout
  - true
  - {}
- - queue
  - fixture._timers
  - {x-dead-letter-exchange: '', x-dead-letter-routing-key: fixture._timers, x-delivery-limit: 1000000000, x-queue-type: quorum, x-single-active-consumer: true}
- - queue
  - fixture.photo-shop-bc2f6467--report.dead
  - {x-delivery-limit: 1000000000, x-queue-type: quorum}
- - queue
  - fixture.photo-shop-bc2f6467--report
  - {x-dead-letter-exchange: '', x-dead-letter-routing-key: fixture.photo-shop-bc2f6467--report.dead, x-dead-letter-strategy: at-least-once, x-delivery-limit: 1000000000, x-overflow: reject-publish, x-queue-type: quorum}
- [queue binding, fixture.photo-shop-bc2f6467--report, fixture._due, '#.photo-shop-bc2f6467--report']
- - queue
  - fixture.photo-shop-bc2f6467--report.paused
  - {x-delivery-limit: 1000000000, x-queue-type: quorum}
- - queue
  - fixture.letters.dead
  - {x-delivery-limit: 1000000000, x-queue-type: quorum}
- - queue
  - fixture.letters
  - {x-dead-letter-exchange: '', x-dead-letter-routing-key: fixture.letters.dead, x-dead-letter-strategy: at-least-once, x-delivery-limit: 1000000000, x-overflow: reject-publish, x-queue-type: quorum}
- [queue binding, fixture.letters, fixture._due, '#.letters']
- - queue
  - fixture.letters.paused
  - {x-delivery-limit: 1000000000, x-queue-type: quorum}
- - queue
  - fixture.mail.dead
  - {x-delivery-limit: 1000000000, x-queue-type: quorum}
- - queue
  - fixture.letters.dead.count
  - {x-expires: 600000, x-queue-type: classic}
- - exchange
  - fixture.letters.paused
  - direct
  - true
  - {}
- - queue
  - fixture.mail
  - {x-dead-letter-exchange: '', x-dead-letter-routing-key: fixture.mail.dead, x-dead-letter-strategy: at-least-once, x-delivery-limit: 1000000000, x-overflow: reject-publish, x-queue-type: quorum}
- [queue binding, fixture.mail, fixture._due, '#.mail']
- - queue
  - fixture.mail.paused
  - {x-delivery-limit: 1000000000, x-queue-type: quorum}
- - exchange
  - fixture._delay.32ms
  - topic
  - false
  - {}
- - queue
  - fixture._delay.32ms
  - {x-dead-letter-exchange: fixture._due, x-dead-letter-strategy: at-least-once, x-delivery-limit: 1000000000, x-message-ttl: !long '32', x-overflow: reject-publish, x-queue-type: quorum}
- [queue binding, fixture._delay.32ms, fixture._delay.32ms, 1.#]
- [exchange binding, fixture._due, fixture._delay.32ms, 0.#]
- - exchange
  - fixture._delay.64ms
  - topic
  - false
  - {}
- - queue
  - fixture._delay.64ms
  - {x-dead-letter-exchange: fixture._delay.32ms, x-dead-letter-strategy: at-least-once, x-delivery-limit: 1000000000, x-message-ttl: !long '64', x-overflow: reject-publish, x-queue-type: quorum}
- [queue binding, fixture._delay.64ms, fixture._delay.64ms, '*.1.#']
- [exchange binding, fixture._delay.32ms, fixture._delay.64ms, '*.0.#']
- - exchange
  - fixture._delay.128ms
  - topic
  - false
  - {}
- - queue
  - fixture._delay.128ms
  - {x-dead-letter-exchange: fixture._delay.64ms, x-dead-letter-strategy: at-least-once, x-delivery-limit: 1000000000, x-message-ttl: !long '128', x-overflow: reject-publish, x-queue-type: quorum}
- [queue binding, fixture._delay.128ms, fixture._delay.128ms, '*.*.1.#']
- [exchange binding, fixture._delay.64ms, fixture._delay.128ms, '*.*.0.#']
- - exchange
  - fixture._delay.256ms
  - topic
  - false
  - {}
- - queue
  - fixture._delay.256ms
  - {x-dead-letter-exchange: fixture._delay.128ms, x-dead-letter-strategy: at-least-once, x-delivery-limit: 1000000000, x-message-ttl: !long '256', x-overflow: reject-publish, x-queue-type: quorum}
- [queue binding, fixture._delay.256ms, fixture._delay.256ms, '*.*.*.1.#']
- [exchange binding, fixture._delay.128ms, fixture._delay.256ms, '*.*.*.0.#']
- - exchange
  - fixture._delay.512ms
  - topic
  - false
  - {}
- - queue
  - fixture._delay.512ms
  - {x-dead-letter-exchange: fixture._delay.256ms, x-dead-letter-strategy: at-least-once, x-delivery-limit: 1000000000, x-message-ttl: !long '512', x-overflow: reject-publish, x-queue-type: quorum}
- [queue binding, fixture._delay.512ms, fixture._delay.512ms, '*.*.*.*.1.#']
- [exchange binding, fixture._delay.256ms, fixture._delay.512ms, '*.*.*.*.0.#']
- - exchange
  - fixture._delay.1024ms
  - topic
  - false
  - {}
- - queue
  - fixture._delay.1024ms
  - {x-dead-letter-exchange: fixture._delay.512ms, x-dead-letter-strategy: at-least-once, x-delivery-limit: 1000000000, x-message-ttl: !long '1024', x-overflow: reject-publish, x-queue-type: quorum}
- [queue binding, fixture._delay.1024ms, fixture._delay.1024ms, '*.*.*.*.*.1.#']
- [exchange binding, fixture._delay.512ms, fixture._delay.1024ms, '*.*.*.*.*.0.#']
- - exchange
  - fixture._delay.2048ms
  - topic
  - false
  - {}
- - queue
  - fixture._delay.2048ms
  - {x-dead-letter-exchange: fixture._delay.1024ms, x-dead-letter-strategy: at-least-once, x-delivery-limit: 1000000000, x-message-ttl: !long '2048', x-overflow: reject-publish, x-queue-type: quorum}
- [queue binding, fixture._delay.2048ms, fixture._delay.2048ms, '*.*.*.*.*.*.1.#']
- [exchange binding, fixture._delay.1024ms, fixture._delay.2048ms, '*.*.*.*.*.*.0.#']
- - exchange
  - fixture._delay.4096ms
  - topic
  - false
  - {}
- - queue
  - fixture._delay.4096ms
  - {x-dead-letter-exchange: fixture._delay.2048ms, x-dead-letter-strategy: at-least-once, x-delivery-limit: 1000000000, x-message-ttl: !long '4096', x-overflow: reject-publish, x-queue-type: quorum}
- [queue binding, fixture._delay.4096ms, fixture._delay.4096ms, '*.*.*.*.*.*.*.1.#']
- [exchange binding, fixture._delay.2048ms, fixture._delay.4096ms, '*.*.*.*.*.*.*.0.#']
- - exchange
  - fixture._delay.8192ms
  - topic
  - false
  - {}
- - queue
  - fixture._delay.8192ms
  - {x-dead-letter-exchange: fixture._delay.4096ms, x-dead-letter-strategy: at-least-once, x-delivery-limit: 1000000000, x-message-ttl: !long '8192', x-overflow: reject-publish, x-queue-type: quorum}
- [queue binding, fixture._delay.8192ms, fixture._delay.8192ms, '*.*.*.*.*.*.*.*.1.#']
- [exchange binding, fixture._delay.4096ms, fixture._delay.8192ms, '*.*.*.*.*.*.*.*.0.#']
- - exchange
  - fixture._delay.16384ms
  - topic
  - false
  - {}
- - queue
  - fixture._delay.16384ms
  - {x-dead-letter-exchange: fixture._delay.8192ms, x-dead-letter-strategy: at-least-once, x-delivery-limit: 1000000000, x-message-ttl: !long '16384', x-overflow: reject-publish, x-queue-type: quorum}
- [queue binding, fixture._delay.16384ms, fixture._delay.16384ms, '*.*.*.*.*.*.*.*.*.1.#']
- [exchange binding, fixture._delay.8192ms, fixture._delay.16384ms, '*.*.*.*.*.*.*.*.*.0.#']
- - exchange
  - fixture._delay.32768ms
  - topic
  - false
  - {}
- - queue
  - fixture._delay.32768ms
  - {x-dead-letter-exchange: fixture._delay.16384ms, x-dead-letter-strategy: at-least-once, x-delivery-limit: 1000000000, x-message-ttl: !long '32768', x-overflow: reject-publish, x-queue-type: quorum}
- [queue binding, fixture._delay.32768ms, fixture._delay.32768ms, '*.*.*.*.*.*.*.*.*.*.1.#']
- [exchange binding, fixture._delay.16384ms, fixture._delay.32768ms, '*.*.*.*.*.*.*.*.*.*.0.#']
- - exchange
  - fixture._delay.65536ms
  - topic
  - false
  - {}
- - queue
  - fixture._delay.65536ms
  - {x-dead-letter-exchange: fixture._delay.32768ms, x-dead-letter-strategy: at-least-once, x-delivery-limit: 1000000000, x-message-ttl: !long '65536', x-overflow: reject-publish, x-queue-type: quorum}
- [queue binding, fixture._delay.65536ms, fixture._delay.65536ms, '*.*.*.*.*.*.*.*.*.*.*.1.#']
- [exchange binding, fixture._delay.32768ms, fixture._delay.65536ms, '*.*.*.*.*.*.*.*.*.*.*.0.#']
- - exchange
  - fixture._delay.131072ms
  - topic
  - false
  - {}
- - queue
  - fixture._delay.131072ms
  - {x-dead-letter-exchange: fixture._delay.65536ms, x-dead-letter-strategy: at-least-once, x-delivery-limit: 1000000000, x-message-ttl: !long '131072', x-overflow: reject-publish, x-queue-type: quorum}
- [queue binding, fixture._delay.131072ms, fixture._delay.131072ms, '*.*.*.*.*.*.*.*.*.*.*.*.1.#']
- [exchange binding, fixture._delay.65536ms, fixture._delay.131072ms, '*.*.*.*.*.*.*.*.*.*.*.*.0.#']
- - exchange
  - fixture._delay.262144ms
  - topic
  - false
  - {}
- - queue
  - fixture._delay.262144ms
  - {x-dead-letter-exchange: fixture._delay.131072ms, x-dead-letter-strategy: at-least-once, x-delivery-limit: 1000000000, x-message-ttl: !long '262144', x-overflow: reject-publish, x-queue-type: quorum}
- [queue binding, fixture._delay.262144ms, fixture._delay.262144ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.1.#']
- [exchange binding, fixture._delay.131072ms, fixture._delay.262144ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.0.#']
- - exchange
  - fixture._delay.524288ms
  - topic
  - false
  - {}
- - queue
  - fixture._delay.524288ms
  - {x-dead-letter-exchange: fixture._delay.262144ms, x-dead-letter-strategy: at-least-once, x-delivery-limit: 1000000000, x-message-ttl: !long '524288', x-overflow: reject-publish, x-queue-type: quorum}
- [queue binding, fixture._delay.524288ms, fixture._delay.524288ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.*.1.#']
- [exchange binding, fixture._delay.262144ms, fixture._delay.524288ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.*.0.#']
- - exchange
  - fixture._delay.1048576ms
  - topic
  - false
  - {}
- - queue
  - fixture._delay.1048576ms
  - {x-dead-letter-exchange: fixture._delay.524288ms, x-dead-letter-strategy: at-least-once, x-delivery-limit: 1000000000, x-message-ttl: !long '1048576', x-overflow: reject-publish, x-queue-type: quorum}
- [queue binding, fixture._delay.1048576ms, fixture._delay.1048576ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.1.#']
- [exchange binding, fixture._delay.524288ms, fixture._delay.1048576ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.0.#']
- - exchange
  - fixture._delay.2097152ms
  - topic
  - false
  - {}
- - queue
  - fixture._delay.2097152ms
  - {x-dead-letter-exchange: fixture._delay.1048576ms, x-dead-letter-strategy: at-least-once, x-delivery-limit: 1000000000, x-message-ttl: !long '2097152', x-overflow: reject-publish, x-queue-type: quorum}
- [queue binding, fixture._delay.2097152ms, fixture._delay.2097152ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.1.#']
- [exchange binding, fixture._delay.1048576ms, fixture._delay.2097152ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.0.#']
- - exchange
  - fixture._delay.4194304ms
  - topic
  - false
  - {}
- - queue
  - fixture._delay.4194304ms
  - {x-dead-letter-exchange: fixture._delay.2097152ms, x-dead-letter-strategy: at-least-once, x-delivery-limit: 1000000000, x-message-ttl: !long '4194304', x-overflow: reject-publish, x-queue-type: quorum}
- [queue binding, fixture._delay.4194304ms, fixture._delay.4194304ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.1.#']
- [exchange binding, fixture._delay.2097152ms, fixture._delay.4194304ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.0.#']
- - exchange
  - fixture._delay.8388608ms
  - topic
  - false
  - {}
- - queue
  - fixture._delay.8388608ms
  - {x-dead-letter-exchange: fixture._delay.4194304ms, x-dead-letter-strategy: at-least-once, x-delivery-limit: 1000000000, x-message-ttl: !long '8388608', x-overflow: reject-publish, x-queue-type: quorum}
- [queue binding, fixture._delay.8388608ms, fixture._delay.8388608ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.1.#']
- [exchange binding, fixture._delay.4194304ms, fixture._delay.8388608ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.0.#']
- - exchange
  - fixture._delay.16777216ms
  - topic
  - false
  - {}
- - queue
  - fixture._delay.16777216ms
  - {x-dead-letter-exchange: fixture._delay.8388608ms, x-dead-letter-strategy: at-least-once, x-delivery-limit: 1000000000, x-message-ttl: !long '16777216', x-overflow: reject-publish, x-queue-type: quorum}
- [queue binding, fixture._delay.16777216ms, fixture._delay.16777216ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.1.#']
- [exchange binding, fixture._delay.8388608ms, fixture._delay.16777216ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.0.#']
- - exchange
  - fixture._delay.33554432ms
  - topic
  - false
  - {}
- - queue
  - fixture._delay.33554432ms
  - {x-dead-letter-exchange: fixture._delay.16777216ms, x-dead-letter-strategy: at-least-once, x-delivery-limit: 1000000000, x-message-ttl: !long '33554432', x-overflow: reject-publish, x-queue-type: quorum}
- [queue binding, fixture._delay.33554432ms, fixture._delay.33554432ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.1.#']
- [exchange binding, fixture._delay.16777216ms, fixture._delay.33554432ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.0.#']
- - exchange
  - fixture._delay.67108864ms
  - topic
  - false
  - {}
- - queue
  - fixture._delay.67108864ms
  - {x-dead-letter-exchange: fixture._delay.33554432ms, x-dead-letter-strategy: at-least-once, x-delivery-limit: 1000000000, x-message-ttl: !long '67108864', x-overflow: reject-publish, x-queue-type: quorum}
- [queue binding, fixture._delay.67108864ms, fixture._delay.67108864ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.1.#']
- [exchange binding, fixture._delay.33554432ms, fixture._delay.67108864ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.0.#']
- - exchange
  - fixture._delay.134217728ms
  - topic
  - false
  - {}
- - queue
  - fixture._delay.134217728ms
  - {x-dead-letter-exchange: fixture._delay.67108864ms, x-dead-letter-strategy: at-least-once, x-delivery-limit: 1000000000, x-message-ttl: !long '134217728', x-overflow: reject-publish, x-queue-type: quorum}
- [queue binding, fixture._delay.134217728ms, fixture._delay.134217728ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.1.#']
- [exchange binding, fixture._delay.67108864ms, fixture._delay.134217728ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.0.#']
- - exchange
  - fixture._delay.268435456ms
  - topic
  - false
  - {}
- - queue
  - fixture._delay.268435456ms
  - {x-dead-letter-exchange: fixture._delay.134217728ms, x-dead-letter-strategy: at-least-once, x-delivery-limit: 1000000000, x-message-ttl: !long '268435456', x-overflow: reject-publish, x-queue-type: quorum}
- [queue binding, fixture._delay.268435456ms, fixture._delay.268435456ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.1.#']
- [exchange binding, fixture._delay.134217728ms, fixture._delay.268435456ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.0.#']
- - exchange
  - fixture._delay.536870912ms
  - topic
  - false
  - {}
- - queue
  - fixture._delay.536870912ms
  - {x-dead-letter-exchange: fixture._delay.268435456ms, x-dead-letter-strategy: at-least-once, x-delivery-limit: 1000000000, x-message-ttl: !long '536870912', x-overflow: reject-publish, x-queue-type: quorum}
- [queue binding, fixture._delay.536870912ms, fixture._delay.536870912ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.1.#']
- [exchange binding, fixture._delay.268435456ms, fixture._delay.536870912ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.0.#']
- - exchange
  - fixture._delay.1073741824ms
  - topic
  - false
  - {}
- - queue
  - fixture._delay.1073741824ms
  - {x-dead-letter-exchange: fixture._delay.536870912ms, x-dead-letter-strategy: at-least-once, x-delivery-limit: 1000000000, x-message-ttl: !long '1073741824', x-overflow: reject-publish, x-queue-type: quorum}
- [queue binding, fixture._delay.1073741824ms, fixture._delay.1073741824ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.1.#']
- [exchange binding, fixture._delay.536870912ms, fixture._delay.1073741824ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.0.#']
- - exchange
  - fixture._delay.2147483648ms
  - topic
  - false
  - {}
- - queue
  - fixture._delay.2147483648ms
  - {x-dead-letter-exchange: fixture._delay.1073741824ms, x-dead-letter-strategy: at-least-once, x-delivery-limit: 1000000000, x-message-ttl: !long '2147483648', x-overflow: reject-publish, x-queue-type: quorum}
- [queue binding, fixture._delay.2147483648ms, fixture._delay.2147483648ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.1.#']
- [exchange binding, fixture._delay.1073741824ms, fixture._delay.2147483648ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.0.#']
- - exchange
  - fixture._delay.4294967296ms
  - topic
  - false
  - {}
- - queue
  - fixture._delay.4294967296ms
  - {x-dead-letter-exchange: fixture._delay.2147483648ms, x-dead-letter-strategy: at-least-once, x-delivery-limit: 1000000000, x-message-ttl: !long '4294967296', x-overflow: reject-publish, x-queue-type: quorum}
- [queue binding, fixture._delay.4294967296ms, fixture._delay.4294967296ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.1.#']
- [exchange binding, fixture._delay.2147483648ms, fixture._delay.4294967296ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.0.#']
- - exchange
  - fixture._delay.8589934592ms
  - topic
  - false
  - {}
- - queue
  - fixture._delay.8589934592ms
  - {x-dead-letter-exchange: fixture._delay.4294967296ms, x-dead-letter-strategy: at-least-once, x-delivery-limit: 1000000000, x-message-ttl: !long '8589934592', x-overflow: reject-publish, x-queue-type: quorum}
- [queue binding, fixture._delay.8589934592ms, fixture._delay.8589934592ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.1.#']
- [exchange binding, fixture._delay.4294967296ms, fixture._delay.8589934592ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.0.#']
- - exchange
  - fixture._delay.17179869184ms
  - topic
  - false
  - {}
- - queue
  - fixture._delay.17179869184ms
  - {x-dead-letter-exchange: fixture._delay.8589934592ms, x-dead-letter-strategy: at-least-once, x-delivery-limit: 1000000000, x-message-ttl: !long '17179869184', x-overflow: reject-publish, x-queue-type: quorum}
- [queue binding, fixture._delay.17179869184ms, fixture._delay.17179869184ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.1.#']
- [exchange binding, fixture._delay.8589934592ms, fixture._delay.17179869184ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.0.#']
- - exchange
  - fixture._delay.34359738368ms
  - topic
  - false
  - {}
- - queue
  - fixture._delay.34359738368ms
  - {x-dead-letter-exchange: fixture._delay.17179869184ms, x-dead-letter-strategy: at-least-once, x-delivery-limit: 1000000000, x-message-ttl: !long '34359738368', x-overflow: reject-publish, x-queue-type: quorum}
- [queue binding, fixture._delay.34359738368ms, fixture._delay.34359738368ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.1.#']
- [exchange binding, fixture._delay.17179869184ms, fixture._delay.34359738368ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.0.#']
- - exchange
  - fixture._delay.68719476736ms
  - topic
  - false
  - {}
- - queue
  - fixture._delay.68719476736ms
  - {x-dead-letter-exchange: fixture._delay.34359738368ms, x-dead-letter-strategy: at-least-once, x-delivery-limit: 1000000000, x-message-ttl: !long '68719476736', x-overflow: reject-publish, x-queue-type: quorum}
- [queue binding, fixture._delay.68719476736ms, fixture._delay.68719476736ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.1.#']
- [exchange binding, fixture._delay.34359738368ms, fixture._delay.68719476736ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.0.#']
- - exchange
  - fixture._delay.137438953472ms
  - topic
  - false
  - {}
- - queue
  - fixture._delay.137438953472ms
  - {x-dead-letter-exchange: fixture._delay.68719476736ms, x-dead-letter-strategy: at-least-once, x-delivery-limit: 1000000000, x-message-ttl: !long '137438953472', x-overflow: reject-publish, x-queue-type: quorum}
- [queue binding, fixture._delay.137438953472ms, fixture._delay.137438953472ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.1.#']
- [exchange binding, fixture._delay.68719476736ms, fixture._delay.137438953472ms, '*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.*.0.#']
- - exchange
  - fixture.mail.paused
  - direct
  - true
  - {}
- - queue
  - fixture.mail.dead.count
  - {x-expires: 600000, x-queue-type: classic}
messages:
- queue: fixture._delay.4096ms
  exchange: fixture._delay.4096ms
  routing-key: 1.1.0.0.0.0.0.1.mail
  redelivered: false
  message-id: 01a2e16d-05ba-735e-85e2-aec95326d5c6
  content-type: application/json
  delivery-mode: 2
  headers: {queue-attempts: 1, queue-crashes: 0, queue-due-at: !long '1799078352520688', queue-enqueued-at: !long '1799078348218355', queue-errors: '[{"attempt":1,"at":"2026-03-04T05:06:07.123456Z","type":"java.io.IOException","message":"The caf\u00E9 is \"closed\"","stackTrace":"java.io.IOException: The caf\u00E9 is \"closed\"\n\tat shop.Mailer.send(Mailer.java:7)"}]'}
  body: '"retrying"'
- queue: fixture._delay.4096ms
  exchange: fixture._delay.4096ms
  routing-key: 0.0.1.0.0.0.0.1.mail
  redelivered: false
  message-id: 01a2e16d-0733-762c-906a-0f226681ab48
  content-type: application/json
  delivery-mode: 2
  headers: {queue-due-at: !long '1799078352795735', queue-enqueued-at: !long '1799078348595735'}
  body: '"delayed"'
- queue: fixture._delay.68719476736ms
  exchange: fixture._delay.68719476736ms
  routing-key: 1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.mail
  redelivered: false
  message-id: 01a2e16d-0734-74dc-8708-0777abed35e4
  content-type: application/json
  delivery-mode: 2
  headers: {queue-due-at: !long '7226582400000000', queue-enqueued-at: !long '1799078348596467'}
  body: '"distant"'
- queue: fixture._timers
  exchange: ''
  routing-key: fixture._timers
  redelivered: true
  delivery-mode: 2
  headers: {queue-format: 2, queue-version: !long '6'}
  body: '{"timers":[{"queue":"photo-shop-bc2f6467--report","name":"","checkAt":"2027-01-04T15:59:08Z","lastJobId":"01a2e16d-0391-709e-9052-57731ea96dbe","details":"{\"schedule\":{\"cron\":\"* * * * * *\",\"zone\":\"Europe/Paris\",\"fixedRate\":null,\"fixedDelay\":null,\"misfire\":\"CATCH_UP\",\"overlap\":\"ALLOW\"},\"nextAt\":\"2027-01-04T15:59:08Z\",\"lastAt\":\"2027-01-04T15:59:07.663455Z\",\"displaced\":[],\"challengedAt\":null}","payload":"InJlcG9ydCI=","unnamed":true}],"lastTicks":{"photo-shop-bc2f6467--report":{"id":"01a2e16d-0391-709e-9052-57731ea96dbe","finished":false,"time":"2027-01-04T15:59:17.671339Z","doubtedAt":null}}}'
- queue: fixture._timers
  exchange: ''
  routing-key: fixture._timers
  redelivered: true
  message-id: done
  headers: {}
  body: ''
- queue: fixture.letters
  exchange: ''
  routing-key: fixture.letters
  redelivered: false
  message-id: 01a2e16d-03af-75e3-ba76-f10f403d72b4
  content-type: application/json
  delivery-mode: 2
  headers: {locale: fr, queue-enqueued-at: !long '1799078347695905', queue-format: 2, queue-tags: '["customer:7"]', tenant: Zoë}
  body: '"letter"'
- queue: fixture.mail
  exchange: ''
  routing-key: fixture.mail
  redelivered: true
  message-id: 01a2e16d-0554-7250-9054-61e6bdb8d74c
  content-type: application/json
  delivery-mode: 2
  headers: {queue-enqueued-at: !long '1799078348116269'}
  body: '"abandoned"'
- queue: fixture.mail
  exchange: ''
  routing-key: fixture.mail
  redelivered: false
  message-id: 01a2e16d-0732-70aa-b41a-d24c1b5e33b7
  content-type: application/json
  delivery-mode: 2
  headers: {queue-enqueued-at: !long '1799078348594690', traceparent: 00-0123456789abcdef0123456789abcdef-0123456789abcdef-01}
  body: '"ready"'
- queue: fixture.mail.dead
  exchange: ''
  routing-key: fixture.mail.dead
  redelivered: false
  message-id: 01a2e16d-04d3-74ce-ad07-f2b2c3f5bac4
  content-type: application/json
  delivery-mode: 2
  headers: {queue-attempts: 1, queue-crashes: 0, queue-died-at: !long '1799078348111919', queue-enqueued-at: !long '1799078347987704', queue-errors: '[{"attempt":1,"at":"2026-03-04T05:06:07.123456Z","type":"java.io.IOException","message":"The caf\u00E9 is \"closed\"","stackTrace":"java.io.IOException: The caf\u00E9 is \"closed\"\n\tat shop.Mailer.send(Mailer.java:7)"}]'}
  body: '"dead"'
- queue: fixture.mail.dead.count
  exchange: ''
  routing-key: fixture.mail.dead.count
  redelivered: true
  headers: {queue-count: !long '1'}
  body: ''
- queue: fixture.mail.dead.count
  exchange: ''
  routing-key: fixture.mail.dead.count
  redelivered: false
  headers: {queue-count: !long '1'}
  body: ''
- queue: fixture.mail.dead.count
  exchange: ''
  routing-key: fixture.mail.dead.count
  redelivered: false
  headers: {queue-count: !long '1'}
  body: ''
- queue: fixture.mail.dead.count
  exchange: ''
  routing-key: fixture.mail.dead.count
  redelivered: false
  headers: {queue-count: !long '1'}
  body: ''
- queue: fixture.mail.dead.count
  exchange: ''
  routing-key: fixture.mail.dead.count
  redelivered: false
  headers: {queue-count: !long '1'}
  body: ''
- queue: fixture.mail.dead.count
  exchange: ''
  routing-key: fixture.mail.dead.count
  redelivered: false
  headers: {queue-count: !long '1'}
  body: ''
- queue: fixture.mail.dead.count
  exchange: ''
  routing-key: fixture.mail.dead.count
  redelivered: false
  headers: {queue-count: !long '1'}
  body: ''
- queue: fixture.mail.dead.count
  exchange: ''
  routing-key: fixture.mail.dead.count
  redelivered: false
  headers: {queue-count: !long '1'}
  body: ''
- queue: fixture.mail.dead.count
  exchange: ''
  routing-key: fixture.mail.dead.count
  redelivered: false
  headers: {queue-count: !long '1'}
  body: ''
- queue: fixture.mail.dead.count
  exchange: ''
  routing-key: fixture.mail.dead.count
  redelivered: false
  headers: {queue-count: !long '1'}
  body: ''
- queue: fixture.orders
  exchange: ''
  routing-key: fixture.orders
  redelivered: false
  message-id: 01a2e16d-035e-7466-b899-0435ebc8265d
  content-type: application/json
  delivery-mode: 2
  headers: {queue-enqueued-at: !long '1799078347614560', queue-format: 2}
  body: '{"id":9007199254740993,"customer":"Zoë O''Brien \"\\\" 写真 \uD83D\uDCF7","total":19.90,"placedAt":"2026-03-04T05:06:07.123456789Z","deliverBy":"2026-10-25T02:30:00+01:00[Europe/Paris]","window":"PT1H30M","day":"FRIDAY","voucher":"123e4567-e89b-12d3-a456-426614174000","photos":{"10x15":[1,2]}}'
- queue: fixture.orders.paused
  exchange: ''
  routing-key: fixture.orders.paused
  redelivered: false
  delivery-mode: 2
  headers: {}
  body: ''
- queue: fixture.photo-shop-bc2f6467--report
  exchange: ''
  routing-key: fixture.photo-shop-bc2f6467--report
  redelivered: false
  message-id: 01a2e16d-0391-709e-9052-57731ea96dbe
  content-type: application/json
  delivery-mode: 2
  headers: {queue-due-at: !long '1799078347663455', queue-enqueued-at: !long '1799078347671339', queue-tick: 'true'}
  body: '"report"'
- queue: fixture.prints
  exchange: ''
  routing-key: fixture.prints
  redelivered: false
  message-id: 01a2e16d-033f-7593-ba45-a4a0302477c6
  content-type: application/json
  delivery-mode: 2
  priority: 9
  headers: {queue-enqueued-at: !long '1799078347584030', queue-format: 2}
  body: '"high"'
- queue: fixture.prints
  exchange: ''
  routing-key: fixture.prints
  redelivered: false
  message-id: 01a2e16d-02e7-7585-bacb-538f9d965d47
  content-type: application/json
  delivery-mode: 2
  priority: 1
  headers: {queue-enqueued-at: !long '1799078347497705', queue-format: 2}
  body: '"low"'
