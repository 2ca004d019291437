"""What the weights of the small profile's readings are learned from, and how."""
