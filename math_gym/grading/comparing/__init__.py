"""Whether two typed objects are the same answer."""
