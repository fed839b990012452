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

YOGHURT_BARCODE = "036000291452"
# Three revisions of one product, whose barcode is spelt three ways. The latest has not the highest id.
BRANDED_FILES = {
    "food.csv": "fdc_id,data_type,description\n"
    + "".join(f"{id},branded_food,GREEK YOGURT\n" for id in (201, 202, 203, 204)),
    "food_nutrient.csv": "id,fdc_id,nutrient_id,amount\n1,201,1008,70\n2,202,1008,60\n3,203,1008,80\n"
    "4,204,1008,120\n5,202,1005,6\n6,202,2033,1.5\n7,202,1087,110\n8,202,1110,80\n9,202,1104,200\n",
    "branded_food.csv": "fdc_id,brand_owner,brand_name,gtin_upc,serving_size,serving_size_unit,"
    "household_serving_fulltext,modified_date,available_date\n"
    "201,Dale Dairies,,36000291452,150,g,,2019-01-15,2019-04-01\n"
    "202,Dale Dairies,Hilltop,00036000291452,170,GRM,3/4 cup,2023-05-20,2023-06-29\n"
    "203,Dale Dairies,Hilltop,036000291452,150,g,1 container,2021-02-14,2021-03-19\n"
    "204,Meadow Foods,,4006381333931,,,,2021-02-14,2021-03-19\n",
}


def zipped(files=FILES):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(f"FoodData_Central_csv/{name}", text)
    return content.getvalue()
