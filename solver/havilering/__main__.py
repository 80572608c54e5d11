from havilering.cli.main import main

main()
