url: ${MAESTRO_SERVE_URL}/?spin
---
- launchApp
- tapOn: Refresh
- assertVisible: 3 unread # fails: the count changes
