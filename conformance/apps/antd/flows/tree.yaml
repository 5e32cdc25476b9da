url: ${MAESTRO_SERVE_URL}/?tree
---
- launchApp
- tapOn: Finance
- tapOn: Salaries
- assertVisible: Opened Salaries
- tapOn: Finance
- assertNotVisible: Budget
