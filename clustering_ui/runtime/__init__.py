"""What all tabs share: the cache, the job pools and the memory budget."""
