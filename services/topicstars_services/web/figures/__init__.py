"""Every figure that the dashboard and the report show. Knows nothing of MongoDB, Kafka or HTTP."""
