from treewise.cli import main

main()
