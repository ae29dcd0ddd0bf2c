"""What every node of the graph shares: names, QoS, conversions and a life cycle."""
