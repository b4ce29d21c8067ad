"""What `/metrics` reports."""

from prometheus_client import Counter, Gauge, Histogram

RECEIVED = Counter("formline_events_received", "Usable input events, duplicates included", ["topic"])
DUPLICATES = Counter("formline_duplicate_results", "Results that the ledger already held")
REJECTED = Counter("formline_events_rejected", "Unusable inputs", ["topic", "reason"])
PUBLISHED = Counter("formline_messages_published", "Messages written to output topics", ["topic"])
LAG = Gauge("formline_lag_records", "Records waiting for this worker", ["topic"])
LEADER = Gauge("formline_leader", "1 on the worker that publishes")
LATENCY = Histogram(
    "formline_latency_seconds",
    "For each batch, from its oldest record's timestamp until its output was delivered",
    ["topic"],
    buckets=(0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30),
)
