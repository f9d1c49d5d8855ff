"""What topics have used and changed: tokens, cost, context and lines."""
