flows:
  - flows/*
# Pick flows by tag with --include-tags smoke, account, catalogue or basket.
excludeTags:
  - draft
