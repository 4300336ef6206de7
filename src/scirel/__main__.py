from scirel.cli.main import main

main()
