"""`deixis describe`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from deixis.cli import arguments as shared
from deixis.cli import looking
from deixis.cli.perception import scenes_from_images
from deixis.cli.terminal import tell
from deixis.errors import InputError
from deixis.formats.guard import refuse_overwriting


@shared.reads_labels
def describe(
    input: shared.Input,
    scene: shared.SceneId = None,
    target: Annotated[
        str | None, Option(metavar="ID", help="Only the object with this id, and its --sets.")
    ] = None,
    language: Annotated[
        str | None, Option(metavar="natural|paper", help="What may be said; by default natural.")
    ] = None,
    method: Annotated[str, Option(metavar="exact|neural", help="How to search.")] = "exact",
    wording: Annotated[
        str, Option(metavar="fluent|paper", help="One phrase, or the paper's numbered sentences.")
    ] = "fluent",
    style: Annotated[
        str, Option(metavar="people|plain", help="The sentence that people would choose, or the cheapest.")
    ] = "people",
    register: Annotated[
        str, Option(metavar="full|terse", help='Terse drops the articles: "left cup", "cup on right".')
    ] = "full",
    max_vars: Annotated[
        int, Option(metavar="N", help="The most objects that a sentence mentions, 1 to 6.")
    ] = 3,
    max_clauses: Annotated[int | None, Option(metavar="N", help="The most clauses in a program.")] = None,
    max_steps: Annotated[
        int | None,
        Option(
            metavar="N", help="Steps for each object; the exact search takes about 10 s of them by default."
        ),
    ] = None,
    timeout: Annotated[
        float | None, Option(metavar="SECONDS", help="Limit each object by the clock, in place of steps.")
    ] = None,
    without: Annotated[
        list[str] | None,
        Option(
            metavar="FAMILIES", help="Don't use these families of words, such as rank,region; or left-right."
        ),
    ] = None,
    closed_world: shared.ClosedWorld = False,
    incomplete: shared.Incomplete = None,
    config: shared.Config = None,
    viewer: shared.Viewer = None,
    variants: Annotated[int, Option(metavar="N", help="Up to this many descriptions of each object.")] = 1,
    negatives: Annotated[int, Option(metavar="N", help="Up to this many near misses that fit nothing.")] = 0,
    sets: Annotated[
        bool, Option("--sets", help='Also describe sets of objects: "the two cups on the left".')
    ] = False,
    min_rivals: Annotated[int, Option(metavar="N", help="Skip objects with fewer rivals of their name.")] = 0,
    min_relations: Annotated[
        int, Option(metavar="N", help="Only sentences that need this many relations.")
    ] = 0,
    seed: shared.Seed = 0,
    network: Annotated[
        Path | None,
        shared.PathOption(metavar="PATH", help="For the neural method: a network that you trained."),
    ] = None,
    prefix_completion: Annotated[
        bool, Option(help="For the neural method: complete the prefixes of failed rollouts too.")
    ] = True,
    confidence: Annotated[
        float | None,
        Option(metavar="LEVEL", help="For detections: the least chance of being right, such as 0.95."),
    ] = None,
    calibration: Annotated[
        Path | None,
        shared.PathOption(metavar="FILE", help="For --confidence: what `deixis calibrate` wrote."),
    ] = None,
    answer: Annotated[
        list[str] | None,
        Option(
            metavar="TEXT", help='For --confidence: its question and the answer, as "is the cup red? yes".'
        ),
    ] = None,
    detector: Annotated[
        str | None, Option(metavar="NAME", help="For images: clevr, or a Hugging Face model or folder.")
    ] = None,
    labels: Annotated[
        str | None, Option(metavar="NAMES", help="For images: what to look for, with commas between.")
    ] = None,
    look: looking.Look = False,
    attributes: looking.Attributes = None,
    cache: looking.Cache = None,
    propose: Annotated[
        Path | None,
        shared.PathOption(
            metavar="FILE", help="Sentences from elsewhere: keep those that single out their object."
        ),
    ] = None,
    device: looking.Device = "cpu",
    jobs: Annotated[int | None, Option(metavar="N", help="Processes; by default one for each core.")] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on the Dask cluster with this scheduler.")
    ] = None,
    skip_invalid: Annotated[
        bool, Option("--skip-invalid", help="Pass over bad scenes, and list them.")
    ] = False,
    resume: Annotated[
        bool, Option("--resume", help="Go on with an --output whose run was broken off.")
    ] = False,
    json: shared.Json = False,
    output: Annotated[
        Path | None, shared.PathOption("--output", "-o", metavar="FILE", help="Write JSON Lines here.")
    ] = None,
    *,
    reader: shared.Reader,
) -> None:
    """Describe each object so that no other fits, or say why that can't be done."""
    from deixis.api.batch import worker_count
    from deixis.api.options import Options
    from deixis.api.resuming import digest_of
    from deixis.cli.running import Job, Perceived, files_written
    from deixis.cli.selection import Selection

    options = Options.of(
        {
            **({"language": language} if language else {}),
            "method": method,
            "wording": wording,
            "style": style,
            "register": register,
            "max_vars": max_vars,
            "max_clauses": max_clauses,
            "max_steps": max_steps,
            "timeout": timeout,
            "without": shared.split_commas(without),
            "closed_world": closed_world,
            "incomplete": shared.split_commas(incomplete),
            "config": config,
            "viewer": viewer,
            "variants": variants,
            "negatives": negatives,
            "sets": sets,
            "min_rivals": min_rivals,
            "min_relations": min_relations,
            "seed": seed,
            "network": network,
            "prefix_completion": prefix_completion,
            "device": device,
            "confidence": confidence,
            "calibration": calibration,
            "answers": dict(map(_question_and_answer, answer or ())),
        }
    )
    workers = worker_count(jobs)
    if resume and not output:
        raise InputError("--resume needs --output")
    written = files_written(output) if output else []
    models = shared.model_files(network, detector)
    refuse_overwriting(
        written, input, reader.images, reader.annotations, reader.names, config, calibration, propose, *models
    )
    looking.refuse_without_look(look, attributes, cache)
    if propose and (confidence or options.language == "paper"):
        raise InputError("--propose can't be joined with --confidence or --language paper")
    perceived = None
    if look:
        looking.refuse_pictures(input)
        if labels or options.language == "paper":
            raise InputError("--look can't be joined with --labels or --language paper")
    elif not (reader.format or reader.columns):
        # A calibration of the user's own was fitted without the weak detections.
        perceived = scenes_from_images(input, detector, labels, device, bool(confidence and not calibration))
    reading = reader.open(input, skip_invalid=skip_invalid) if perceived is None else Perceived(perceived)
    refuse_overwriting(written, more=reading.inputs())
    if look:
        chosen = list(reading) if scene is None else [shared.pick_scene(list(reading), scene, input)]
        seen = looking.looked_at(
            chosen, attributes, detector=detector, config=config, cache=cache, device=device
        )
        reading = Perceived(seen, reading.invalid)
    proposals = None
    if propose:
        from deixis.auditing.proposing import Proposals

        reading = Perceived(list(reading), reading.invalid)
        proposals = Proposals(propose, reading, options, looking.crop_scorer(look, cache, device))
        tell(proposals.summary())
    fingerprint = reading.fingerprint() if output else ""
    job = Job(
        reading,
        Selection(options.watching_names(reading), scene, target, input, sets),
        options,
        workers,
        scheduler,
        proposals.joined if proposals else None,
    )
    if output:
        how = reader.format, reader.images, *filter(None, [reader.columns, reader.encoding])
        proposed = [list(proposals.kept.items())] if proposals else []
        job.save(output, fingerprint, digest_of(options, scene, target, *how, *proposed), resume)
    else:
        job.show(as_json=json)


def _question_and_answer(text: str) -> tuple[str, str]:
    question, mark, answer = text.rpartition("?")
    if not (mark and answer.strip(" =:")):
        raise InputError(f'--answer takes a question and its answer, as "is the cup red? yes", not {text!r}')
    return question + mark, answer.strip(" =:")
