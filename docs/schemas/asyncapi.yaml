asyncapi: 3.0.0
info:
  title: topicstars
  version: '1'
  description: Reviews in, star ratings per topic out. Delivery is at least once.
defaultContentType: application/json
servers:
  local:
    host: 127.0.0.1:9092
    protocol: kafka
channels:
  reviews.raw:
    address: reviews.raw
    description: Any key or none; the id keeps edits in order. A tombstone erases
      the review whose id is its key.
    messages:
      RawReview:
        payload:
          $ref: ./reviews.raw.schema.json
  reviews.rated:
    address: reviews.rated
    description: The key is `review_id`.
    messages:
      Rated:
        payload:
          $ref: ./reviews.rated.schema.json
  reviews.alerts:
    address: reviews.alerts
    description: The key is `alert_id`.
    messages:
      Alert:
        payload:
          $ref: ./reviews.alerts.schema.json
  reviews.dead:
    address: reviews.dead
    description: There is no key.
    messages:
      DeadLetter:
        payload:
          $ref: ./reviews.dead.schema.json
operations:
  receiveRawReview:
    action: receive
    channel:
      $ref: '#/channels/reviews.raw'
  sendRated:
    action: send
    channel:
      $ref: '#/channels/reviews.rated'
  sendAlert:
    action: send
    channel:
      $ref: '#/channels/reviews.alerts'
  sendDeadLetter:
    action: send
    channel:
      $ref: '#/channels/reviews.dead'
