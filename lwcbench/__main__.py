from lwcbench.cli.main import console

console()
