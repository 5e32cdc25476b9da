url: ${MAESTRO_SERVE_URL}/?skeleton
---
- launchApp
- assertNotVisible: Payment overdue # fails: it comes when the page has loaded
