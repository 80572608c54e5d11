"""Count and sample the pointless partitions."""
