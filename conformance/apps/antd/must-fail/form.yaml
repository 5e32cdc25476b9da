url: ${MAESTRO_SERVE_URL}/?form
---
- launchApp
- tapOn: User name
- inputText: admin
- assertNotVisible: That name is taken # fails: the server says so
