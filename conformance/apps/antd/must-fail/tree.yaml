url: ${MAESTRO_SERVE_URL}/?tree
---
- launchApp
- tapOn: Finance
- assertNotVisible: Salaries # fails: the folder loads it
