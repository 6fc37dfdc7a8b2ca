from jglass.cli import main

main()
