"""Work that happens outside requests: downloads, backups and what erasure must reach."""
