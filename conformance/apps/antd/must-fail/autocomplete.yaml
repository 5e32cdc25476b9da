url: ${MAESTRO_SERVE_URL}/?autocomplete
---
- launchApp
- tapOn: City
- inputText: Ber
- assertVisible: Bergen
- inputText: l
- assertVisible: Bergen # fails: the search drops it
