# Starts from a shop that has never seen us.
url: ${MAESTRO_SERVE_URL}
---
- launchApp:
    clearState: true
- assertVisible: Welcome back
