url: ${MAESTRO_SERVE_URL}/?switch
---
- launchApp
- tapOn: {id: beta}
- assertVisible: {id: beta, checked: true, enabled: true} # fails: the server turns it back
