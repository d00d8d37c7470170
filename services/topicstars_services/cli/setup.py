"""`topicstars setup`"""

import click


@click.command()
@click.option("--print", "print_only", is_flag=True, help="List what the cluster must provide.")
@click.option("--check", is_flag=True, help="Compare the cluster's topics with that list.")
def setup(print_only: bool, check: bool) -> None:
    """Create the Kafka topics that are missing.

    Only this command needs admin rights. It never changes a topic that exists.
    """
    import asyncio

    from topicstars_services.kafka.requirements import describe_requirements
    from topicstars_services.kafka.topics import check_topics, create_topics
    from topicstars_services.settings import KafkaSettings

    if print_only and check:
        raise click.UsageError("give --print or --check, not both")
    kafka = KafkaSettings()
    if print_only:
        click.echo(describe_requirements(kafka), nl=False)
        return
    created = [] if check else asyncio.run(create_topics(kafka))
    for topic in created:
        click.echo(f"Created {topic}")
    differences = asyncio.run(check_topics(kafka))
    for difference in differences:
        click.echo(difference, err=True)
    if not differences:
        click.echo(f"All {len(kafka.topics)} topics are in place.")
    elif check:
        raise click.ClickException("the topics differ from what `topicstars setup --print` lists")
