url: ${MAESTRO_SERVE_URL}
name: Sign in and out
tags: [smoke, account]
---
- runFlow: ../subflows/enter-as-ada.yaml
- launchApp # the shop remembers us
- assertVisible: Hello, Ada
- tapOn: Sign out
- assertVisible: Welcome back
- assertNotVisible: Hello, Ada
