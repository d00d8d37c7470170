apiVersion: v2
name: topicstars
description: Star ratings per topic for a stream of reviews, on your own Kafka and MongoDB.
type: application
version: 0.1.0
appVersion: "0.1.0"
