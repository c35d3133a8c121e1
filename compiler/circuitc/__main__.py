from circuitc.cli import run

run()
