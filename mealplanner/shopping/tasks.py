from celery import shared_task

BEAT_SCHEDULE = {
    "carry_stock_forward": {"task": "mealplanner.shopping.tasks.carry_stock_forward", "schedule": 3600}
}


@shared_task(ignore_result=True)
def carry_stock_forward() -> None:
    from mealplanner.shopping.carrying_forward import carry_all_forward

    carry_all_forward()
