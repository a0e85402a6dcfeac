from deskgym.cli import main

main()
