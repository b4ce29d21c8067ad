"""The desk that turns quotes into signals, and what the ledger says about bets and bookmakers."""
