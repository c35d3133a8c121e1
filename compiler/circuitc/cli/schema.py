"""circuitc schema"""

import typer


def register(app: typer.Typer) -> None:
    @app.command()
    def schema() -> None:
        """Print the JSON Schema of task files, for editors."""
        from circuitc.spec.schema import task_schema

        print(task_schema(), end="")
