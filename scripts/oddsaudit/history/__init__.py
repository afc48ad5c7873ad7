"""Series of reruns: their records, their budget of false alarms, and what changes between them."""
