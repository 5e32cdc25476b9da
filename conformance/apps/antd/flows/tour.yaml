url: ${MAESTRO_SERVE_URL}/?tour
---
- launchApp
- tapOn: Show me around
- assertVisible: Start here
- tapOn: Next
- assertVisible: Then make something
- tapOn: Finish
- tapOn: Create
- assertVisible: Created
