"""What is remembered: matches, ratings, quotes, signals, and the Redis store."""
