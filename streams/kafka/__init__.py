"""Kafka in, through Faust, and Kafka out, through aiokafka. Only `consumer` and `driver` import Faust."""
