"""A made-up download in FoodData Central's layout."""

import io
import zipfile

FILES = {
    "food.csv": '"fdc_id","data_type","description","food_category_id","publication_date"\n'
    '"101","foundation_food","Quandongs, raw","9","2024-04-01"\n'
    '"102","branded_food","QUANDONG CRUNCH","Snacks","2024-04-01"\n'
    '"103","sub_sample_food","Quandong sample","9","2024-04-01"\n',
    "food_nutrient.csv": '"id","fdc_id","nutrient_id","amount"\n'
    '"1","101","2047","52.5"\n"2","101","1003","2.5"\n"3","101","1005","-0.2"\n"4","101","1087","30"\n'
    '"5","102","1008","480"\n"6","102","1062","2000"\n"7","103","1008","50"\n',
    "food_portion.csv": '"id","fdc_id","amount","measure_unit_id",'
    '"portion_description","modifier","gram_weight"\n'
    '"1","101","0.5","1000","","sliced","70.5"\n',
    "measure_unit.csv": '"id","name"\n"1000","cup"\n',
    "food_category.csv": '"id","code","description"\n"9","0900","Fruits and Fruit Juices"\n',
}


def zipped(files=FILES):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(f"FoodData_Central_csv/{name}", text)
    return content.getvalue()
