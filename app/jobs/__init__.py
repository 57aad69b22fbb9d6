"""Work that outlasts a request: twins, reports, downloads and backups; and erasure."""
