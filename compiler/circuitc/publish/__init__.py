"""The report, the lab package, and the atomic write of a build."""
