from oddsaudit.cli.main import main

main()
