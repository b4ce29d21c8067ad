"""Prices, margins, pooling, staking and the messages about bets."""
