"""Jobs on whole documents: segment, retrieve and align, then ask `judging` in batches."""
